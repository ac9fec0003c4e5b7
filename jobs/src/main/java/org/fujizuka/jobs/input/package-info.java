/** Reads a user's text files, and collects the warnings and errors about them. Internal. */
@NullMarked
package org.fujizuka.jobs.input;

import org.jspecify.annotations.NullMarked;
