/** A job that PJM has accepted, with its environment and its statistics file. Internal. */
@NullMarked
package org.fujizuka.jobs;

import org.jspecify.annotations.NullMarked;
