export const NO_AXIS = -1;
export const X = 0;
export const Y = 1;
export const Z = 2;
