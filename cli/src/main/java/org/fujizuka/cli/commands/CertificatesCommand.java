package org.fujizuka.cli.commands;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.fujizuka.cli.terminal.Terminal;
import org.fujizuka.cluster.security.Certificates;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code fujizuka certificates}: makes what {@code --tls} reads. */
@Command(
    name = "certificates",
    description = "Make the certificates for a cluster's mutual TLS.",
    footer = {"", "Example: fujizuka certificates tls"})
public final class CertificatesCommand implements Callable<Integer> {
  @Parameters(paramLabel = "DIR", description = "Where they go.")
  Path directory = Path.of("");

  @Override
  public Integer call() throws InterruptedException {
    Certificates.create(directory);
    Terminal.say(
        "Copy "
            + directory
            + " to each worker and submitter, and give them --tls. Whoever has it can run code on"
            + " the workers.");
    return 0;
  }
}
