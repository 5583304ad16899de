import hanabi.v1.ConnectResponse;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** The server's messages, read while the bot thinks, since the end of a stream shows only after the last of them. */
final class Inbox implements StreamObserver<ConnectResponse> {
  private final BlockingQueue<Optional<ConnectResponse>> messages = new LinkedBlockingQueue<>();
  private volatile boolean ended;
  private volatile Throwable failure;

  /** Whether the server has hung up, though some of its messages may be unread. */
  boolean ended() {
    return ended;
  }

  /** The next message, or null after the last. If the stream failed, it throws then instead. */
  ConnectResponse take() throws InterruptedException {
    Optional<ConnectResponse> message = messages.take();
    if (message.isEmpty() && failure != null) {
      throw Status.fromThrowable(failure).asRuntimeException(Status.trailersFromThrowable(failure));
    }
    return message.orElse(null);
  }

  @Override
  public void onNext(ConnectResponse message) {
    messages.add(Optional.of(message));
  }

  @Override
  public void onError(Throwable error) {
    failure = error;
    onCompleted();
  }

  @Override
  public void onCompleted() {
    ended = true;
    messages.add(Optional.empty());
  }
}
