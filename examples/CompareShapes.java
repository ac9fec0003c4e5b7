import java.util.List;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.Scenario;

/** Times one halo exchange on several shapes of 384 nodes, with no script and no files. */
public final class CompareShapes {
  private CompareShapes() {}

  public static void main(String[] args) {
    for (String nodes : List.of("8x8x6:torus", "4x6x16:torus", "384:noncont")) {
      Result result = Scenario.onNodes(nodes).runBuiltin("patterns", "halo", "10", "1000000");
      System.out.printf("%-13s %s %.2f ms%n", nodes, result.outcome(), result.seconds() * 1e3);
    }
  }
}
