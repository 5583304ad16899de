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
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.StatusRuntimeException;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.MetadataUtils;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * A starter bot. With a name, as its argument or in HANABI_BOT_NAME, it joins tournaments; without
 * one, it plays a game with a built-in agent. The server is at HANABI_SERVER. Change {@link #choose}.
 * HANABI_API_KEY and HANABI_TLS_CA are read if they are set.
 */
public final class Bot {
  private static final Duration RETRY_FOR = Duration.ofSeconds(30);

  private final ManagedChannel channel;
  private Instant lastHeard = Instant.now();

  private Bot(ManagedChannel channel) {
    this.channel = channel;
  }

  /** Plays a card that its clues prove playable, or else asks for advice, or else clues or discards. */
  private Move choose(Observation seen, boolean adviceAllowed) {
    for (Card card : seen.getHands(seen.getSeat()).getCardsList()) {
      List<Integer> ranks = card.getPossibleRanksList();
      if (card.getPossibleSuitsList().stream().allMatch(suit -> ranks.equals(List.of(seen.getStacks(suit) + 1)))) {
        return Move.newBuilder().setPlay(card.getSlot()).build();
      }
    }
    if (!adviceAllowed) {
      return seen.getLegalMoves(seen.getLegalMovesCount() - 1);
    }
    var situation = Situation.newBuilder().setObservation(seen);
    var request = RecommendRequest.newBuilder().setSituation(situation).setAgent("epistemic");
    return AdvisorServiceGrpc.newBlockingStub(channel).recommend(request.build()).getMoves(0).getMove();
  }

  private void playOneGame() {
    var games = GameServiceGrpc.newBlockingStub(channel);
    var seats = List.of(Player.getDefaultInstance(), Player.newBuilder().setAgent("epistemic").build());
    CreateGameResponse created = games.createGame(CreateGameRequest.newBuilder().addAllSeats(seats).build());
    String id = created.getGame().getGameId();
    String token = created.getSeatTokens(0);
    var observe = ObserveRequest.newBuilder().setGameId(id).setToken(token).setWait(true);
    var act = ActRequest.newBuilder().setGameId(id).setToken(token).setWait(true);
    Observation seen = games.observe(observe.build()).getObservation();
    while (!seen.hasResult()) {
      seen = games.act(act.setTurn(seen.getTurn()).setMove(choose(seen, true)).build()).getObservation();
    }
    System.out.printf("Score %d after %d turns%n", seen.getResult().getScore(), seen.getResult().getTurns());
  }

  /** Answers turns on one stream until it ends. */
  private void playStream(String name) throws InterruptedException, StatusException {
    var stream = ArenaServiceGrpc.newBlockingV2Stub(channel).connect();
    try {
      stream.write(ConnectRequest.newBuilder().setHello(BotHello.newBuilder().setName(name).setVersion("1")).build());
      for (ConnectResponse message = stream.read(); message != null; message = stream.read()) {
        lastHeard = Instant.now();
        message.getWarningsList().forEach(System.err::println);
        for (BotTurn turn : message.getTurnsList()) {
          Move move = choose(turn.getObservation(), turn.getAdviceAllowed());
          var answer = BotAnswer.newBuilder().setTurnId(turn.getTurnId()).setMove(move);
          stream.write(ConnectRequest.newBuilder().addAnswers(answer).build());
        }
      }
    } finally {
      stream.cancel("the bot has left", null);
    }
  }

  /** Plays until the server needs the bot no more, and connects again whenever it is lost. */
  private void join(String name) throws InterruptedException, StatusException {
    while (true) {
      try {
        playStream(name);
        return;
      } catch (StatusException | StatusRuntimeException error) {
        boolean lost = Status.fromThrowable(error).getCode() == Status.Code.UNAVAILABLE;
        if (!lost || Instant.now().isAfter(lastHeard.plus(RETRY_FOR))) {
          throw error;
        }
        Thread.sleep(250);
        channel.resetConnectBackoff();
      }
    }
  }

  /** Takes host:port or a URL, and uses TLS for https. */
  private static ManagedChannel dial(String server) throws IOException {
    ChannelCredentials transport = InsecureChannelCredentials.create();
    if (server.startsWith("https://")) {
      var tls = TlsChannelCredentials.newBuilder();
      String authority = System.getenv().getOrDefault("HANABI_TLS_CA", "");
      transport = (authority.isEmpty() ? tls : tls.trustManager(new File(authority))).build();
    }
    var headers = new Metadata();
    String key = System.getenv().getOrDefault("HANABI_API_KEY", "").strip();
    if (!key.isEmpty()) {
      headers.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + key);
    }
    var channel = Grpc.newChannelBuilder(server.replaceAll("^https?://|/$", ""), transport);
    return channel.intercept(MetadataUtils.newAttachHeadersInterceptor(headers)).build();
  }

  /** Runs the bot. */
  public static void main(String[] args) throws InterruptedException, IOException {
    String server = System.getenv().getOrDefault("HANABI_SERVER", "127.0.0.1:50051");
    String name = args.length > 0 ? args[0] : System.getenv().getOrDefault("HANABI_BOT_NAME", "");
    Bot bot = new Bot(dial(server));
    try {
      if (name.isEmpty()) {
        bot.playOneGame();
      } else {
        bot.join(name);
      }
    } catch (StatusException | StatusRuntimeException error) {
      System.err.println(server + ": " + error.getMessage());
      System.exit(1);
    }
  }
}
