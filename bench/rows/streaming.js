export const streamingRows = [];
