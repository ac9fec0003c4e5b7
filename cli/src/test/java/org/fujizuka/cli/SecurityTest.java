package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecurityTest extends InWorkspace {
  private static final String JOB = "#PJM -L node=12\nmpiexec builtin:patterns halo 1 8\n";

  private final RunningWorkers workers = new RunningWorkers();

  @AfterEach
  void stopWorkers() {
    workers.stop();
  }

  /** A client that trusts the cluster, and has no certificate of its own. */
  private SSLSocketFactory anonymous() throws Exception {
    KeyStore trusted = KeyStore.getInstance("PKCS12");
    trusted.load(null, null);
    trusted.setCertificateEntry(
        "ca",
        CertificateFactory.getInstance("X.509")
            .generateCertificate(
                new ByteArrayInputStream(
                    Files.readAllBytes(here.directory.resolve("ours/ca.crt")))));
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(trusted);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context.getSocketFactory();
  }

  @Test
  void onlyAPeerWithTheClustersCertificateIsServed() throws Exception {
    here.fujizuka("certificates", "ours").exits(0);
    here.fujizuka("certificates", "theirs").exits(0);
    assertThat(here.directory.resolve("ours").toFile().list())
        .containsExactlyInAnyOrder("ca.crt", "tls.crt", "tls.key");
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(here.directory.resolve("ours/tls.key"))))
        .isEqualTo("rw-------");
    assertThat(here.fujizuka("certificates", "ours").exits(2).text()).contains("already has");
    workers.start(here.directory, 1, "--tls", here.directory.resolve("ours").toString());
    String address = workers.get(0).address();

    try (Socket socket = anonymous().createSocket("127.0.0.1", workers.get(0).port())) {
      socket.setSoTimeout(20_000);
      // An admitted peer would be left waiting, since it is its turn to speak.
      assertThatThrownBy(() -> new DataInputStream(socket.getInputStream()).readByte())
          .isInstanceOf(IOException.class)
          .isNotInstanceOf(SocketTimeoutException.class);
    }
    assertThat(
            here.script(JOB, "--cluster", address, "--workers", "1", "--wait", "4").exits(3).text())
        .contains("no worker answers", "--tls");
    assertThat(
            here.script(
                    JOB, "--cluster", address, "--workers", "1", "--wait", "4", "--tls", "theirs")
                .exits(3)
                .text())
        .contains("no worker answers");
    assertThat(workers.get(0).home().read("terminal")).doesNotContain("serving");

    // As copied by way of Windows.
    for (String file : List.of("ours/ca.crt", "ours/tls.crt", "ours/tls.key")) {
      here.write(file.replace("ours", "copy"), here.read(file).replace("\n", "\r\n"));
    }
    here.script(JOB, "--cluster", address, "--workers", "1", "--tls", "copy").exits(0);
    here.write("theirs/tls.key", here.read("ours/tls.key"));
    assertThat(here.fujizuka("worker", "--tls", "theirs").exits(2).text())
        .contains("do not belong together");
  }

  /** A user is told by the keys in their home, so another home stands for another user. */
  private void actAs(String user, String up, Map<String, String> environment) throws IOException {
    // The directory's name has a space, at which JAVA_OPTS would be split.
    Path home = Files.createDirectories(here.directory.resolve(user));
    environment.put(
        "JAVA_OPTS",
        "-XX:TieredStopAtLevel=1 -Duser.home=/proc/self/cwd/" + up + home.getFileName());
  }

  private String unanswered(int worker, String... options) throws Exception {
    List<String> words =
        new ArrayList<>(
            List.of("--cluster", workers.get(worker).address(), "--workers", "1", "--wait", "3"));
    words.addAll(List.of(options));
    return here.script(JOB, words.toArray(String[]::new)).exits(3).text();
  }

  @Test
  void onLoopbackWorkersAndSubmittersKnowOnlyTheirOwner() throws Exception {
    actAs("owner", "../", workers.environment);
    workers.start(here.directory, 2);
    assertThat(here.directory.resolve("owner").toFile().list()).containsExactly(".fujizuka-keys");

    actAs("stranger", "", here.environment);
    assertThat(unanswered(0)).contains("no worker answers", "the same user");
    assertThat(unanswered(0, "--insecure")).contains("no worker answers");
    assertThat(workers.get(0).home().read("terminal")).doesNotContain("serving");

    actAs("owner", "", here.environment);
    here.script(JOB, "--cluster", workers.get(0).address(), "--workers", "2").exits(0);

    workers.stop();
    workers.members.clear();
    workers.start(here.directory, 1, "--insecure");
    assertThat(unanswered(0)).contains("no worker answers");
    assertThat(workers.get(0).home().read("terminal")).doesNotContain("serving");

    Files.setPosixFilePermissions(
        here.directory.resolve("owner/.fujizuka-keys"),
        PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThat(here.refusal("worker --port 0")).contains("not yours alone");
  }

  @Test
  void aWorkerListensOnLoopbackAlone() throws Exception {
    workers.start(here.directory, 1);
    RunningWorkers.Member worker = workers.get(0);
    List<String> sockets = new ArrayList<>(Files.readAllLines(Path.of("/proc/net/tcp")));
    if (Files.exists(Path.of("/proc/net/tcp6"))) {
      sockets.addAll(Files.readAllLines(Path.of("/proc/net/tcp6")));
    }
    for (int port : List.of(worker.port(), worker.metricsPort())) {
      String listening = ":%04X 0+:0000 0A ".formatted(port);
      assertThat(sockets)
          .filteredOn(Pattern.compile(listening).asPredicate())
          .singleElement()
          .asString()
          .containsPattern("0100007F" + listening);
    }
    assertThat(here.fujizuka("worker", "--port", "" + worker.port()).exits(2).text())
        .contains("cannot listen on " + worker.address());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "worker --host 192.0.2.1 | needs mutual TLS",
        "worker --host 0.0.0.0 --insecure | Give the one address",
        "worker --tls nowhere | cannot read nowhere/tls.crt",
        "worker --seed 17355 | Write HOST:PORT",
        "worker --port 70000 | from 0 to 65535",
        "run --cluster 127.0.0.1:1 x.sh | go together",
        "run --local-workers 0 x.sh | from 1 to",
        "run --retries 1 x.sh | need --cluster"
      })
  void aMistakeGetsOneLine(String words, String expected) throws Exception {
    assertThat(here.refusal(words)).contains(expected);
  }
}
