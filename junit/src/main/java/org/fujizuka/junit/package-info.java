/**
 * A JUnit 5 extension and assertions, with which a team's own tests hold that a job fits, does not
 * hang and stays under a time.
 */
@NullMarked
package org.fujizuka.junit;

import org.jspecify.annotations.NullMarked;
