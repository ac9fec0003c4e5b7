package org.fujizuka.config.mca;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.config.input.Spelling;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.config.preset.Preset;

/** The MCA parameters of one {@code mpiexec}. Immutable. */
public final class Mca {
  /** The parameters that are whole numbers, with their ranges. The preset has the defaults. */
  public enum Parameter {
    COMMON_TOFU_FASTMODE_THRESHOLD(McaRange.nearest(0, Integer.MAX_VALUE)),
    COMMON_TOFU_MAX_FASTMODE_PROCS(McaRange.nearest(-1, Integer.MAX_VALUE)),
    COMMON_TOFU_LARGE_RECV_BUF_SIZE(McaRange.nearest(1024, 16_700_000)),
    COMMON_TOFU_MEDIUM_RECV_BUF_SIZE(McaRange.nearest(256, 16_700_000)),
    COMMON_TOFU_SHARED_RECV_BUF_SIZE(McaRange.nearest(65_536, Integer.MAX_VALUE)),
    COMMON_TOFU_MEMORY_SAVING_METHOD(McaRange.orElse(1, 2, 1)),
    COMMON_TOFU_MEMORY_LIMIT(McaRange.ANY),
    COMMON_TOFU_MEMORY_LIMIT_PEERS(McaRange.only(0, Integer.MAX_VALUE)),
    COMMON_TOFU_USE_MEMORY_POOL(McaRange.orElse(0, 1, 1)),
    COMMON_TOFU_USE_MULTI_PATH(McaRange.SWITCH),
    COMMON_TOFU_MAX_TNIS(McaRange.ANY),
    BTL_TOFU_EAGER_LIMIT(McaRange.nearest(0, Integer.MAX_VALUE)),
    PML_OB1_USE_HASTY_RENDEZVOUS(McaRange.SWITCH),
    OPAL_PROGRESS_THREAD_MODE(McaRange.only(0, 3)),
    OPAL_PROGRESS_TIMEOUT(McaRange.only(0, Integer.MAX_VALUE)),
    MPI_CHECK_BUFFER_WRITE(McaRange.SWITCH),
    MPI_PRECONNECT_MPI(McaRange.only(0, Integer.MAX_VALUE)),
    MPI_PRINT_STATS(McaRange.orElse(0, 4, 0)),
    COLL_TBI_INTRA_NODE_REDUCTION(McaRange.only(2, 4)),
    COLL_TBI_USE_ON_BCAST(McaRange.SWITCH),
    COLL_TBI_USE_ON_COMM_DUP(McaRange.SWITCH),
    COLL_TBI_USE_ON_MAX_MIN(McaRange.SWITCH),
    COLL_TBI_REPEAT_MAX(McaRange.only(1, Integer.MAX_VALUE)),
    COLL_BASE_REDUCE_COMMUTE_SAFE(McaRange.SWITCH),
    COLL_TUNED_BCAST_SAME_COUNT(McaRange.SWITCH),
    COLL_TUNED_PREALLOC_SIZE(McaRange.only(0, Integer.MAX_VALUE)),
    COLL_TUNED_USE_DYNAMIC_RULES(McaRange.SWITCH),
    COLL_SELECT_SHOW_DECISION_PROCESS(McaRange.only(0, 2));

    @SuppressWarnings("ImmutableEnumChecker") // It is a record of numbers.
    private final McaRange range;

    Parameter(McaRange range) {
      this.range = range;
    }

    public int least() {
      return range.least();
    }

    public int most() {
      return range.most();
    }

    public String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private static final String DEFAULTS = "mpi.mca.";
  private static final String COMPONENTS = "coll";
  private static final String STATS_RANKS = "mpi_print_stats_ranks";
  private static final String SELECT = "coll_select_";
  private static final String TUNED = "coll_tuned_";
  private static final String ALGORITHM = "_algorithm";
  private static final String SEGMENT = "_algorithm_segmentsize";

  private static final McaRange SEGMENT_BYTES = McaRange.nearest(0, 16_776_960);
  private static final McaRange RANK = McaRange.nearest(-1, Integer.MAX_VALUE);

  /** The guide spells this parameter in two ways. */
  private static final Map<String, String> OTHER_NAMES =
      Map.of("coll_select_decision_process", Parameter.COLL_SELECT_SHOW_DECISION_PROCESS.key());

  private final Map<Parameter, Integer> values;
  private final Map<String, String> given;

  private final Library library;

  /** What a machine's MPI has. {@code lacking} are the starts of the parameters that it has not. */
  private record Library(String title, Collective.Family family, List<String> lacking) {}

  private Mca(Map<Parameter, Integer> values, Map<String, String> given, Library library) {
    this.library = library;
    this.values = values;
    this.given = given;
  }

  public static Mca defaults(Preset preset) {
    Map<Parameter, Integer> values = new EnumMap<>(Parameter.class);
    List<String> lacking = new ArrayList<>(preset.words("mpi.lacking-parameters"));
    // A file that gives one single parameter a default describes a library that has it.
    lacking.removeIf(name -> preset.has(DEFAULTS + name) && preset.isOwn(DEFAULTS + name));
    for (Parameter parameter : Parameter.values()) {
      String key = DEFAULTS + parameter.key();
      if (preset.has(key)
          && preset.isOwn(key)
          && lacking.stream().anyMatch(parameter.key()::startsWith)) {
        throw preset.wrong(
            key, "left out, since mpi.lacking-parameters says that this library has none");
      } else if (preset.has(key)) {
        values.put(parameter, parameter.range.read(preset, key));
      }
    }
    return new Mca(
        values,
        Map.of(),
        new Library(
            preset.text("title"),
            preset.choice("mpi.selection.family", Collective.Family.values()),
            List.copyOf(lacking)));
  }

  /** The keys under which a preset may give the parameters' defaults. */
  public static Stream<String> presetKeys() {
    return Arrays.stream(Parameter.values()).map(each -> DEFAULTS + each.key());
  }

  /** Every name that is modelled. */
  public static Stream<String> names() {
    Stream<String> ofCollectives =
        Arrays.stream(Collective.values())
            .map(Collective::key)
            .flatMap(key -> Stream.of(SELECT + key, TUNED + key))
            .flatMap(stem -> Stream.of(stem + ALGORITHM, stem + SEGMENT));
    return Stream.of(
            Arrays.stream(Parameter.values()).map(Parameter::key),
            Stream.of(COMPONENTS, STATS_RANKS),
            ofCollectives)
        .flatMap(names -> names);
  }

  /** These values with some replaced. Each setting that has no effect gets a warning. */
  public Mca with(Map<String, String> settings, Consumer<String> warnings) {
    Map<Parameter, Integer> changed = new EnumMap<>(values);
    Map<String, String> accepted = new TreeMap<>(given);
    new TreeMap<>(settings)
        .forEach(
            (written, value) -> {
              String name = OTHER_NAMES.getOrDefault(written, written);
              String text = value.strip();
              Consumer<String> remarks =
                  why -> warnings.accept("MCA parameter " + name + " " + why);
              Optional<Parameter> number =
                  Arrays.stream(Parameter.values())
                      .filter(each -> each.key().equals(name))
                      .findAny();
              if (library.lacking().stream().anyMatch(name::startsWith)) {
                remarks.accept(
                    "has no effect on "
                        + library.title()
                        + ", whose mpi.lacking-parameters names it.");
              } else if (number.isPresent()) {
                int taken = number.get().range.parse(name, text, remarks);
                changed.put(number.get(), taken);
                accepted.put(name, Integer.toString(taken));
              } else if (name.endsWith(SEGMENT) && names().anyMatch(name::equals)) {
                accepted.put(name, Integer.toString(SEGMENT_BYTES.parse(name, text, remarks)));
              } else {
                flaw(name, text).ifPresentOrElse(remarks, () -> accepted.put(name, text));
              }
            });
    Mca mca = new Mca(changed, Map.copyOf(accepted), library);
    accepted.keySet().stream()
        .filter(
            name ->
                name.startsWith(TUNED)
                    && name.contains(ALGORITHM)
                    && !mca.isOn(Parameter.COLL_TUNED_USE_DYNAMIC_RULES))
        .forEach(
            name ->
                warnings.accept(
                    "MCA parameter "
                        + name
                        + " has no effect unless coll_tuned_use_dynamic_rules is 1."));
    return mca;
  }

  /** Why a setting that is no {@link Parameter} has no effect. */
  private Optional<String> flaw(String name, String text) {
    Optional<String> unmodelled = UnmodelledMca.reason(name);
    if (unmodelled.isPresent()) {
      return Optional.of("has no effect, since " + unmodelled.get() + ".");
    } else if (names().noneMatch(name::equals)) {
      return Optional.of(
          "is unknown or not modelled, and has no effect. The nearest that is: "
              + Spelling.nearest(name, names(), "_")
              + ".");
    } else if (name.equals(COMPONENTS)) {
      return text.equals("^tbi")
          ? Optional.empty()
          : Optional.of("is '" + text + "', which has no effect. Only ^tbi is modelled.");
    } else if (name.equals(STATS_RANKS)) {
      ranks(text);
    } else {
      Collective collective =
          Collective.valueOf(
              name.replaceAll(SELECT + "|" + TUNED + "|" + ALGORITHM, "").toUpperCase(Locale.ROOT));
      if (!text.equals("0") && collective.algorithm(text).filter(library.family()::has).isEmpty()) {
        return Optional.of(
            "is '"
                + text
                + "', which is not modelled and has no effect. Choose from: "
                + algorithms(collective).collect(Collectors.joining(", "))
                + ".");
      }
    }
    return Optional.empty();
  }

  /** The names of those that this library has. */
  public Stream<String> algorithms(Collective collective) {
    return collective.algorithms().stream()
        .filter(library.family()::has)
        .map(Collective.Algorithm::name);
  }

  private static Set<Integer> ranks(String text) {
    return Arrays.stream(text.split(",", -1))
        .map(rank -> RANK.parse(STATS_RANKS, rank.strip(), _ -> {}))
        .collect(Collectors.toUnmodifiableSet());
  }

  /** What the user has set, in the form that {@link #with} takes. */
  public Map<String, String> settings() {
    return given;
  }

  public boolean isGiven(Parameter parameter) {
    return given.containsKey(parameter.key());
  }

  public int get(Parameter parameter) {
    return getOrElse(parameter, 0);
  }

  public int getOrElse(Parameter parameter, int unset) {
    return values.getOrDefault(parameter, unset);
  }

  public boolean isOn(Parameter parameter) {
    return get(parameter) != 0;
  }

  /** False under {@code coll ^tbi}. */
  public boolean allowsGates() {
    return !given.containsKey(COMPONENTS);
  }

  /** The ranks that print their own statistics. */
  public IntPredicate statisticsRanks() {
    Set<Integer> ranks = ranks(given.getOrDefault(STATS_RANKS, "-1"));
    return rank -> ranks.contains(-1) || ranks.contains(rank);
  }

  /** The algorithm that the user has forced. */
  public Optional<Collective.Algorithm> algorithm(Collective collective) {
    return ofCollective(collective, ALGORITHM).flatMap(collective::algorithm);
  }

  /** The size of segments that the user has forced. */
  public Optional<Long> segmentBytes(Collective collective) {
    return ofCollective(collective, SEGMENT).map(Long::valueOf);
  }

  private Optional<String> ofCollective(Collective collective, String suffix) {
    return Optional.ofNullable(given.get(SELECT + collective.key() + suffix))
        .or(
            () ->
                Optional.ofNullable(given.get(TUNED + collective.key() + suffix))
                    .filter(_ -> isOn(Parameter.COLL_TUNED_USE_DYNAMIC_RULES)));
  }
}
