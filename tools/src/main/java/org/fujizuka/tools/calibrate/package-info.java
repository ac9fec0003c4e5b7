/** Calibrates the model of computation to times that a user has measured on the real machine. */
@NullMarked
package org.fujizuka.tools.calibrate;

import org.jspecify.annotations.NullMarked;
