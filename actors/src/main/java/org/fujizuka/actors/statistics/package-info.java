/** What a partition counts and records of a launch, which the model never reads back. */
@NullMarked
package org.fujizuka.actors.statistics;

import org.jspecify.annotations.NullMarked;
