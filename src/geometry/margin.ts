/** Tells a shortcut which cases are clear. It is an object because V8 would allocate for a bare number. */
export interface Margin {
  /** Several times the largest tolerance of any test in the query, so it covers their rounding too. */
  readonly slack: number;
}
