package org.fujizuka.cluster.connection;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.fujizuka.cluster.security.Certificates;
import org.fujizuka.cluster.security.UserKeys;
import org.fujizuka.config.input.BadInput;
import org.jspecify.annotations.Nullable;

/**
 * Where and how a JVM of a cluster listens.
 *
 * @param host null for the default
 * @param port 0 for any that is free
 * @param tls the directory of the certificates
 * @param insecure whether to use no TLS. Without this and {@code tls}, only loopback is allowed,
 *     with the user's own keys
 */
public record ListenSettings(
    @Nullable String host, int port, @Nullable Path tls, boolean insecure) {
  public ListenSettings {
    if (port < 0 || port > HostPort.MAX_PORT) {
      throw new IllegalArgumentException(
          "a port must be from 0 to " + HostPort.MAX_PORT + ", not " + port);
    }
  }

  /** The address to bind to. It refuses one that others cannot reach, or that would lack TLS. */
  public InetAddress address(InetAddress standard) {
    InetAddress address =
        host == null
            ? standard
            : new HostPort(host, port)
                .addresses().stream()
                    .findFirst()
                    .orElseThrow(
                        () ->
                            new BadInput(
                                "the host '"
                                    + host
                                    + "' is not known. Give a name or an address of this host."));
    if (address.isAnyLocalAddress()) {
      throw new BadInput(
          "others cannot reach this host as " + host + ". Give the one address by which they can.");
    } else if (address.isLoopbackAddress()
        && host != null
        && !host.matches("(?i)localhost|[\\d.]+|.*:.*")) {
      // Debian's /etc/hosts maps a host's own name to loopback.
      throw new BadInput(
          "on this host '"
              + host
              + "' means "
              + address.getHostAddress()
              + ", which others cannot reach. Give the IP address by which they can.");
    } else if (!address.isLoopbackAddress() && tls == null && !insecure) {
      throw new BadInput(
          "listening on "
              + address.getHostAddress()
              + " needs mutual TLS, since workers run code that they are sent. Make certificates"
              + " with 'fujizuka certificates DIR' and give --tls DIR, or give --insecure on a"
              + " network that you trust.");
    }
    return address;
  }

  Config settings(InetAddress address) {
    Map<String, Object> artery =
        new HashMap<>(
            Map.of("canonical.hostname", HostPort.textOf(address), "canonical.port", port));
    if (tls != null) {
      Certificates.check(tls);
    }
    if (tls != null || !insecure) {
      Path keys = tls != null ? tls : UserKeys.directory();
      artery.put("transport", "tls-tcp");
      artery.put("ssl.rotating-keys-engine.key-file", keys.resolve(Certificates.KEY).toString());
      artery.put(
          "ssl.rotating-keys-engine.cert-file", keys.resolve(Certificates.CERTIFICATE).toString());
      artery.put(
          "ssl.rotating-keys-engine.ca-cert-file", keys.resolve(Certificates.AUTHORITY).toString());
    }
    return ConfigFactory.parseMap(artery).atPath("pekko.remote.artery");
  }
}
