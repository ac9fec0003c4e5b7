package org.fujizuka.cluster.security;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAKey;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.apache.pekko.pki.pem.DERPrivateKeyLoader;
import org.apache.pekko.pki.pem.PEMDecoder;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.files.Scratch;
import org.fujizuka.jobs.input.FileErrors;

/**
 * The three files of mutual TLS, named as in a Kubernetes Secret. All hosts of a cluster share
 * them.
 */
public final class Certificates {
  public static final String KEY = "tls.key";
  public static final String CERTIFICATE = "tls.crt";
  public static final String AUTHORITY = "ca.crt";

  private static final int DAYS = 825;

  /** This protects only a key store that is deleted as soon as it has been read. */
  private static final String PASSWORD = "temporary";

  private Certificates() {}

  /** Makes a new authority and one certificate from it. The authority's key is thrown away. */
  public static void create(Path directory) throws InterruptedException {
    create(directory, DAYS);
  }

  static void create(Path directory, int days) throws InterruptedException {
    if (Stream.of(KEY, CERTIFICATE, AUTHORITY).map(directory::resolve).anyMatch(Files::exists)) {
      throw new BadInput(directory + " already has certificates. Name a new directory.");
    }
    try {
      Files.createDirectories(directory);
      Path draft = Scratch.watch(Files.createTempDirectory(directory, ".draft"));
      Path store = draft.resolve("store");
      try {
        keytool(
            store, days, "-alias", "authority", "-dname", "CN=Fujizuka authority", "-ext", "bc:c");
        keytool(
            store,
            days,
            "-alias",
            "host",
            "-dname",
            "CN=fujizuka",
            "-signer",
            "authority",
            "-ext",
            "san=dns:fujizuka",
            "-ext",
            "eku=serverAuth,clientAuth");
        KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
        write(
            draft.resolve(KEY),
            "PRIVATE KEY",
            keys.getKey("host", PASSWORD.toCharArray()).getEncoded());
        write(draft.resolve(CERTIFICATE), "CERTIFICATE", keys.getCertificate("host").getEncoded());
        write(
            draft.resolve(AUTHORITY), "CERTIFICATE", keys.getCertificate("authority").getEncoded());
        for (String name : List.of(KEY, CERTIFICATE, AUTHORITY)) {
          Files.move(draft.resolve(name), directory.resolve(name));
        }
      } finally {
        Scratch.remove(draft);
      }
    } catch (IOException e) {
      throw FileErrors.cannotWrite(directory, e);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void keytool(Path store, int days, String... options)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "RSA",
                "-keysize",
                "3072",
                "-startdate",
                "-1d",
                "-validity",
                Integer.toString(days),
                "-keystore",
                store.toString(),
                "-storepass",
                PASSWORD));
    command.addAll(List.of(options));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String said = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(said.strip());
    }
  }

  private static void write(Path file, String kind, byte[] der) throws IOException {
    Files.createFile(
        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    Files.writeString(
        file,
        "-----BEGIN "
            + kind
            + "-----\n"
            + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der)
            + "\n-----END "
            + kind
            + "-----\n");
  }

  /** Refuses bad files. Pekko reads them at each connection, and would fail without a message. */
  public static void check(Path directory) {
    X509Certificate own = read(directory.resolve(CERTIFICATE), Certificates::certificate);
    X509Certificate authority = read(directory.resolve(AUTHORITY), Certificates::certificate);
    RSAKey key =
        read(
            directory.resolve(KEY),
            bytes ->
                (RSAKey)
                    DERPrivateKeyLoader.load(
                        PEMDecoder.decode(new String(bytes, StandardCharsets.UTF_8))));
    try {
      own.checkValidity();
      own.verify(authority.getPublicKey());
      if (!(own.getPublicKey() instanceof RSAKey open
          && open.getModulus().equals(key.getModulus()))) {
        throw new KeyException("the key is another certificate's");
      }
    } catch (GeneralSecurityException e) {
      throw new BadInput(
          "the certificates in "
              + directory
              + " are out of date or do not belong together ("
              + e.getMessage()
              + "). Make new ones with 'fujizuka certificates DIR'.");
    }
  }

  private interface Decoder<T> {
    T decode(byte[] bytes) throws GeneralSecurityException;
  }

  private static X509Certificate certificate(byte[] bytes) throws GeneralSecurityException {
    return (X509Certificate)
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(bytes));
  }

  private static <T> T read(Path file, Decoder<T> decoder) {
    try (InputStream in = Files.newInputStream(file)) {
      return decoder.decode(in.readNBytes(1 << 20));
    } catch (IOException e) {
      throw new BadInput(
          "cannot read "
              + file
              + ": "
              + FileErrors.reason(e)
              + ". Give --tls the directory that 'fujizuka certificates DIR' made.");
    } catch (GeneralSecurityException | RuntimeException e) {
      throw new BadInput(
          file
              + " is not a certificate or an unencrypted RSA key in PEM form. Copy it again,"
              + " unchanged.");
    }
  }
}
