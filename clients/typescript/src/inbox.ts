import { PassThrough } from "node:stream";
import { setImmediate } from "node:timers/promises";

/** Sending an answer and reading a status each take more than one round of the event loop. */
const ROUNDS = 3;

/** The server's messages, read ahead, since the end of a stream shows only after the last of them. */
export class Inbox<Message> {
  private readonly messages = new PassThrough({ objectMode: true });
  private failure?: unknown;

  constructor(stream: AsyncIterable<Message>) {
    void this.read(stream);
  }

  /** Whether the server has hung up. It first lets the network run, which a move that blocks does not. */
  async hasEnded(): Promise<boolean> {
    for (let round = 0; round < ROUNDS; round++) {
      await setImmediate();
    }
    return this.messages.writableEnded;
  }

  async *[Symbol.asyncIterator](): AsyncIterator<Message> {
    yield* this.messages;
    if (this.failure) {
      throw this.failure;
    }
  }

  private async read(stream: AsyncIterable<Message>): Promise<void> {
    try {
      for await (const message of stream) {
        this.messages.write(message);
      }
    } catch (error) {
      this.failure = error;
    } finally {
      this.messages.end();
    }
  }
}
