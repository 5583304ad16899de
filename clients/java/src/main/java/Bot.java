import hanabi.v1.ActRequest;
import hanabi.v1.AdvisorServiceGrpc;
import hanabi.v1.ArenaServiceGrpc;
import hanabi.v1.BotAnswer;
import hanabi.v1.BotHello;
import hanabi.v1.BotTurn;
import hanabi.v1.Card;
import hanabi.v1.ConnectRequest;
import hanabi.v1.ConnectResponse;
import hanabi.v1.CreateGameRequest;
import hanabi.v1.CreateGameResponse;
import hanabi.v1.GameServiceGrpc;
import hanabi.v1.Move;
import hanabi.v1.Observation;
import hanabi.v1.ObserveRequest;
import hanabi.v1.Player;
import hanabi.v1.RecommendRequest;
import hanabi.v1.Situation;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.util.List;

/**
 * A starter bot. With a name, as its argument or in HANABI_BOT_NAME, it joins tournaments; without
 * one, it plays a game with a built-in agent. The server is at HANABI_SERVER. Change {@link #choose}.
 * HANABI_API_KEY and HANABI_TLS_CA are read if they are set.
 */
public final class Bot {
  private final ManagedChannel channel;
  private Patience patience = new Patience();

  private Bot(ManagedChannel channel) {
    this.channel = channel;
  }

  /** A move, and a note that a tournament keeps beside it, for you alone. */
  private record Choice(Move move, String note) {}

  /** Plays a card that its clues prove playable, or else asks for advice, or else clues or discards. */
  private Choice choose(Observation seen, boolean adviceAllowed) {
    // An identity's bit is 5 * suit + rank - 1.
    int wanted = 0;
    for (int suit = 0; suit < seen.getStacksCount(); suit++) {
      if (seen.getStacks(suit) < 5) {
        wanted |= 1 << (5 * suit + seen.getStacks(suit));
      }
    }
    for (Card card : seen.getHands(seen.getSeat()).getCardsList()) {
      if ((card.getPossibleIdentities() & ~wanted) == 0) {
        return new Choice(Move.newBuilder().setPlay(card.getSlot()).build(), "its clues prove it");
      }
    }
    if (!adviceAllowed) {
      return new Choice(seen.getLegalMoves(seen.getLegalMovesCount() - 1), "");
    }
    var situation = Situation.newBuilder().setObservation(seen);
    var request = RecommendRequest.newBuilder().setSituation(situation).setAgent("epistemic");
    var advisor = AdvisorServiceGrpc.newBlockingStub(channel);
    var advice = Patience.retryWhenBusy(() -> advisor.recommend(request.build()));
    return new Choice(advice.getMoves(0).getMove(), "as advised");
  }

  private void playOneGame() {
    var games = GameServiceGrpc.newBlockingStub(channel);
    var seats = List.of(Player.getDefaultInstance(), Player.newBuilder().setAgent("epistemic").build());
    var create = CreateGameRequest.newBuilder().addAllSeats(seats);
    CreateGameResponse created = Patience.retryWhenBusy(() -> games.createGame(create.build()));
    String id = created.getGame().getGameId();
    String token = created.getSeatTokens(0);
    var observe = ObserveRequest.newBuilder().setGameId(id).setToken(token).setWait(true);
    var act = ActRequest.newBuilder().setGameId(id).setToken(token).setWait(true);
    Observation seen = Patience.retryWhenBusy(() -> games.observe(observe.build())).getObservation();
    while (!seen.hasResult()) {
      act.setTurn(seen.getTurn()).setMove(choose(seen, true).move());
      seen = Patience.retryWhenBusy(() -> games.act(act.build())).getObservation();
    }
    System.out.printf("Score %d after %d turns%n", seen.getResult().getScore(), seen.getResult().getTurns());
  }

  /** Answers turns on one stream until it ends. */
  private void playStream(String name) throws InterruptedException {
    var inbox = new Inbox();
    var requests = ArenaServiceGrpc.newStub(channel).connect(inbox);
    try {
      requests.onNext(ConnectRequest.newBuilder().setHello(BotHello.newBuilder().setName(name).setVersion("1")).build());
      for (ConnectResponse message = inbox.take(); message != null; message = inbox.take()) {
        patience = new Patience();
        message.getWarningsList().forEach(System.err::println);
        for (BotTurn turn : message.getTurnsList()) {
          if (inbox.ended()) {
            break;
          }
          Choice chosen = choose(turn.getObservation(), turn.getAdviceAllowed());
          var answer = BotAnswer.newBuilder().setTurnId(turn.getTurnId()).setMove(chosen.move()).setNote(chosen.note());
          requests.onNext(ConnectRequest.newBuilder().addAnswers(answer).build());
        }
      }
    } finally {
      requests.onError(Status.CANCELLED.withDescription("the bot has left").asException());
    }
  }

  /** Plays until the server needs the bot no more, and connects again whenever it is lost. */
  private void join(String name) throws InterruptedException {
    while (true) {
      try {
        playStream(name);
        return;
      } catch (StatusRuntimeException error) {
        if (!Patience.mayPass(error) || !patience.pause()) {
          throw error;
        }
        channel.resetConnectBackoff();
      }
    }
  }

  /** Runs the bot. */
  public static void main(String[] args) throws InterruptedException, IOException {
    String server = System.getenv().getOrDefault("HANABI_SERVER", "127.0.0.1:50051");
    String name = args.length > 0 ? args[0] : System.getenv().getOrDefault("HANABI_BOT_NAME", "");
    Bot bot = new Bot(Connection.dial(server));
    try {
      if (name.isEmpty()) {
        bot.playOneGame();
      } else {
        bot.join(name);
      }
    } catch (StatusRuntimeException error) {
      System.err.println(server + ": " + error.getMessage());
      System.exit(1);
    }
  }
}
