import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** Starts Pekko with its defaults and halts: the yardstick for the start-up. */
public final class BareActorSystem {
  private BareActorSystem() {}

  public static void main(String[] args) {
    ActorSystem.create(Behaviors.empty(), "bare");
    Runtime.getRuntime().halt(0);
  }
}
