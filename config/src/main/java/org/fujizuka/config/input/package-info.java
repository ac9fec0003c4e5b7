/** What a user types: the exception for bad input, spelling hints, and names that are not UTF-8. */
@NullMarked
package org.fujizuka.config.input;

import org.jspecify.annotations.NullMarked;
