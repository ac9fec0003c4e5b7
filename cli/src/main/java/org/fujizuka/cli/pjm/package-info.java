/**
 * The commands that Fugaku's users know from its login nodes: pjsub, pjstat, mpiexec and their kin.
 */
@NullMarked
package org.fujizuka.cli.pjm;

import org.jspecify.annotations.NullMarked;
