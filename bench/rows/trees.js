export const treeRows = [];
