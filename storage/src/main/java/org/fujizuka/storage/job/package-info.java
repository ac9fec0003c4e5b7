/** A job's storage between its launches, on the submitter's host. Internal. */
@NullMarked
package org.fujizuka.storage.job;

import org.jspecify.annotations.NullMarked;
