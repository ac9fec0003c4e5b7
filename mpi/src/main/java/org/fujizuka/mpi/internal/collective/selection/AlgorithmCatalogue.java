package org.fujizuka.mpi.internal.collective.selection;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.fujizuka.config.mpi.AlgorithmNames;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.config.mpi.MpiFamily;
import org.fujizuka.mpi.internal.collective.Algorithm;

/** Finds algorithms by their collective and by the words that users write. Thread-safe. */
public final class AlgorithmCatalogue implements AlgorithmNames {
  /** The algorithms of one collective, and each under its name, short names and number. */
  private record Index(List<Algorithm> algorithms, Map<String, Algorithm> byWord) {}

  private final Function<Collective, List<Algorithm>> declarations;
  private final Map<Collective, Index> indexes = new ConcurrentHashMap<>();

  /** A collective's declarations are read at its first use, so a job loads only what it calls. */
  AlgorithmCatalogue(Function<Collective, List<Algorithm>> declarations) {
    this.declarations = declarations;
  }

  private Index index(Collective collective) {
    Index known = indexes.get(collective);
    return known != null ? known : indexes.computeIfAbsent(collective, this::read);
  }

  private Index read(Collective collective) {
    List<Algorithm> algorithms = declarations.apply(collective);
    Map<String, Algorithm> byWord = new HashMap<>();
    for (Algorithm algorithm : algorithms) {
      if (algorithm.collective() != collective) {
        throw new IllegalStateException(algorithm + " is in the list of " + collective.key());
      }
      List<String> words = new ArrayList<>(algorithm.shortNames());
      words.add(algorithm.name());
      words.add(Integer.toString(algorithm.number()));
      for (String word : words) {
        Algorithm other = byWord.put(word, algorithm);
        if (other != null) {
          throw new IllegalStateException(other + " and " + algorithm + " are both called " + word);
        }
      }
    }
    return new Index(algorithms, byWord);
  }

  /** The algorithms of all libraries, of which the first applies to every call. */
  public List<Algorithm> of(Collective collective) {
    return index(collective).algorithms();
  }

  /** Finds an algorithm by its name, a short name or its number. */
  public Optional<Algorithm> find(Collective collective, String word) {
    return Optional.ofNullable(index(collective).byWord().get(word));
  }

  @Override
  public boolean has(MpiFamily family, Collective collective, String word) {
    return find(collective, word).filter(found -> found.origin().isIn(family)).isPresent();
  }

  @Override
  public List<String> names(MpiFamily family, Collective collective) {
    return of(collective).stream()
        .filter(each -> each.origin().isIn(family))
        .map(Algorithm::name)
        .toList();
  }
}
