/** What a user submits, and PJM's verdict on it. Internal. */
@NullMarked
package org.fujizuka.runtime.submission;

import org.jspecify.annotations.NullMarked;
