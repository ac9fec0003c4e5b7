/**
 * The ranks' files, which are real files on the submitter's disk. The kernel gives each call its
 * effect, and this package adds Fugaku's paths and limits. It takes no virtual time.
 */
@NullMarked
package org.fujizuka.storage.disk;

import org.jspecify.annotations.NullMarked;
