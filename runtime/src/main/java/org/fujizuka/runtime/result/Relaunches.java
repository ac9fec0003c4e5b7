package org.fujizuka.runtime.result;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.fujizuka.runtime.launch.LaunchRequest;

/**
 * A recorded job's launches in a form that can run again with no script and no harm: a native
 * program as its record, and any other only if it stays in the model.
 */
public final class Relaunches {
  private static final int MOST = 8;

  private final List<LaunchRequest> requests = new ArrayList<>();
  private String obstacle = "";

  public void add(LaunchRequest request) {
    if (!request.world().applications().stream()
        .allMatch(part -> part.executable().main().staysInModel())) {
      refuse("one of its programs would have to run again, and could change files");
    } else if (requests.size() == MOST) {
      refuse("it has over " + MOST + " launches");
    } else if (obstacle.isEmpty()) {
      requests.add(request);
    }
  }

  /** {@code why} completes "nothing was tried, since". */
  public void refuse(String why) {
    obstacle = obstacle.isEmpty() ? why : obstacle;
    requests.clear();
  }

  public List<LaunchRequest> requests() {
    return List.copyOf(requests);
  }

  public Optional<String> obstacle() {
    return Optional.of(obstacle).filter(why -> !why.isEmpty());
  }
}
