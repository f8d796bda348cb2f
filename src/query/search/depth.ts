/** Their number is the depth that the next one will have: 0, unless a caller's filter or structure starts it. */
export const queries = { underWay: 0 };
