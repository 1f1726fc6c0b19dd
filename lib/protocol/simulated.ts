/**
 * Opaque values that the simulator invents (message and container ids, thinking signatures,
 * `encrypted_content`) carry this word. The real API cannot accept them back.
 */
export const SIMULATED = 'simulated';

const MARKED = new RegExp(`^(?:[a-z]+_)?${SIMULATED}_`);

export const isSimulated = (value: unknown): boolean => typeof value === 'string' && MARKED.test(value);

/** With a number after it, stands for the signature or the encrypted `data` of thinking in a redacted conversation. The API cannot accept it either. */
export const REDACTED_SIGNATURE = 'removed_by_redaction_';
