export const pathRows = [];
