/** What the simulator is asked to play in this conversation. */
export interface Simulation {
  readonly seed?: number;
}
