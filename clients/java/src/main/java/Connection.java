import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.MetadataUtils;
import java.io.File;
import java.io.IOException;
import java.util.concurrent.TimeUnit;

/** The connection to the server: TLS, the API key and keepalives. */
final class Connection {
  /** The silence before a ping, and the wait for its answer. */
  private static final long KEEPALIVE_SECONDS = 10;

  private Connection() {}

  /** Takes host:port or a URL, and uses TLS for https. */
  static ManagedChannel dial(String server) throws IOException {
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
    return Grpc.newChannelBuilder(server.replaceAll("^https?://|/$", ""), transport)
        .keepAliveTime(KEEPALIVE_SECONDS, TimeUnit.SECONDS)
        .keepAliveTimeout(KEEPALIVE_SECONDS, TimeUnit.SECONDS)
        .intercept(MetadataUtils.newAttachHeadersInterceptor(headers))
        .build();
  }
}
