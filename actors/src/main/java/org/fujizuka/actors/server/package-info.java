/** The actors of the storage servers, and the interfaces between them and the storage model. */
@NullMarked
package org.fujizuka.actors.server;

import org.jspecify.annotations.NullMarked;
