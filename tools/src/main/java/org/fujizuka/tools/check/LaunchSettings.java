package org.fujizuka.tools.check;

import java.util.Optional;
import java.util.Set;
import org.fujizuka.config.mca.Mca;

/**
 * What a check has learnt about a job's launches.
 *
 * @param mca the MCA parameters of the last launch
 * @param threads {@code OMP_NUM_THREADS} for the last launch, or else at the script's end
 * @param unreadLines the script's lines that could not be judged in full, in their order
 */
record LaunchSettings(Mca mca, Optional<String> threads, Set<Integer> unreadLines) {}
