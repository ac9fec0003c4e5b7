/** The SIOs, the GIOs and the FEFS servers, which give each request its time. Internal. */
@NullMarked
package org.fujizuka.storage.server;

import org.jspecify.annotations.NullMarked;
