import {
  INTERNAL_ERROR,
  isJSONRPCRequest,
  ReadBuffer,
  serializeMessage,
  StreamableHTTPClientTransport,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import type { Child } from '../child';

/** The SDK's own stdio transport starts the process itself, and signals only that one when it closes. */
export class ChildTransport implements Transport {
  onclose?: Transport['onclose'];
  onerror?: Transport['onerror'];
  onmessage?: Transport['onmessage'];
  /** With `pid`, how the client tells stdio from HTTP. */
  readonly stderr = null;
  readonly pid: number | undefined;
  readonly #received = new ReadBuffer();

  constructor(private readonly child: Child) {
    this.pid = child.pid;
  }

  async start(): Promise<void> {
    void this.child.closed.then(() => this.onclose?.());
    this.child.stdout.on('data', (chunk: Buffer) => this.#receive(chunk));
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.child.stdin.write(serializeMessage(message));
  }

  close(): Promise<void> {
    return this.child.stop();
  }

  #receive(chunk: Buffer): void {
    try {
      this.#received.append(chunk);
    } catch {
      // A message is longer than the buffer, and the call that waits for it must not wait for ever.
      return void this.close();
    }
    for (;;) {
      try {
        const message = this.#received.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch (error) {
        this.onerror?.(error as Error);
      }
    }
  }
}

/** Fails a request whose stream has ended for good. The SDK would leave it to its time limit. */
export class HttpTransport extends StreamableHTTPClientTransport {
  override send(...[message, options]: Parameters<StreamableHTTPClientTransport['send']>): Promise<void> {
    if (!isJSONRPCRequest(message)) return super.send(message, options);
    const onRequestStreamEnd = (): void => {
      options?.onRequestStreamEnd?.();
      // Where the response has come, the client ignores this second one.
      const error = { code: INTERNAL_ERROR, message: 'The connection was lost before the server answered' };
      this.onmessage?.({ jsonrpc: '2.0', id: message.id, error });
    };
    return super.send(message, { ...options, onRequestStreamEnd });
  }
}
