import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Pauses that grow, until the deadline of the gRPC context, or else for a time that counts from the first of them. */
final class Patience {
  private static final long RETRY_SECONDS = 30;
  private static final long FIRST_PAUSE_MILLIS = 50;
  private static final long LONGEST_PAUSE_MILLIS = 1000;
  private static final Metadata.Key<String> REASON = Metadata.Key.of("hanabi-reason", Metadata.ASCII_STRING_MARSHALLER);

  private Deadline end;
  private long nextMillis = FIRST_PAUSE_MILLIS;

  /** Makes a unary call, and repeats it while a busy server refuses it. */
  static <T> T retryWhenBusy(Supplier<T> call) {
    var patience = new Patience();
    while (true) {
      try {
        return call.get();
      } catch (StatusRuntimeException error) {
        if (!isBusy(error) || !patience.pause()) {
          throw error;
        }
      }
    }
  }

  /** Whether a stream that ended so is worth opening again. */
  static boolean mayPass(StatusRuntimeException error) {
    return error.getStatus().getCode() == Status.Code.UNAVAILABLE || isBusy(error);
  }

  private static boolean isBusy(StatusRuntimeException error) {
    String reason = error.getTrailers() == null ? null : error.getTrailers().get(REASON);
    return "SERVER_BUSY".equals(reason) || "RATE_LIMITED".equals(reason);
  }

  /** Sleeps before another attempt, or returns false if there is no time for one. */
  boolean pause() {
    if (end == null) {
      end = Objects.requireNonNullElse(Context.current().getDeadline(), Deadline.after(RETRY_SECONDS, TimeUnit.SECONDS));
    }
    // Jitter keeps clients that were refused together from returning together.
    long millis = ThreadLocalRandom.current().nextLong(nextMillis / 2, nextMillis);
    if (millis >= end.timeRemaining(TimeUnit.MILLISECONDS)) {
      return false;
    }
    nextMillis = Math.min(2 * nextMillis, LONGEST_PAUSE_MILLIS);
    try {
      Thread.sleep(millis);
      return true;
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
