package org.fujizuka.cluster.connection;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Where a JVM listens. Pekko accepts only the spelling that the JVM itself uses, its IP address, so
 * names are resolved first.
 */
public record HostPort(String host, int port) {
  public static final int MAX_PORT = 65_535;

  /** Reads {@code HOST:PORT[,HOST:PORT...]}. */
  public static List<HostPort> list(String text) {
    return Arrays.stream(text.split(",", -1)).map(String::strip).map(HostPort::parse).toList();
  }

  private static HostPort parse(String text) {
    Matcher parts = Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:.]+]):(\\d{1,5})").matcher(text);
    int port = parts.matches() ? Integer.parseInt(parts.group(2)) : 0;
    if (port < 1 || port > MAX_PORT) {
      throw new IllegalArgumentException(
          "'" + text + "' is no address. Write HOST:PORT, such as 127.0.0.1:17355");
    }
    return new HostPort(parts.group(1), port);
  }

  /** A port of the loopback address that is free now. */
  public static HostPort freeOnLoopback() {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket socket = new ServerSocket(0, 1, loopback)) {
      return new HostPort(loopback.getHostAddress(), socket.getLocalPort());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** An IP address as it stands before a port, with brackets around one of IPv6. */
  public static String textOf(InetAddress address) {
    return address instanceof Inet6Address
        ? "[" + address.getHostAddress() + "]"
        : address.getHostAddress();
  }

  /** The host's IP addresses; none if its name is not known now. */
  public List<InetAddress> addresses() {
    try {
      return List.of(InetAddress.getAllByName(host));
    } catch (UnknownHostException e) {
      return List.of();
    }
  }

  /** Each of {@link #addresses} with the port, as a JVM there would name itself. */
  public Stream<String> resolved() {
    return addresses().stream().map(address -> textOf(address) + ":" + port);
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
