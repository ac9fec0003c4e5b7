/** The site's resource groups and limits, and the time that a launch takes to start. */
@NullMarked
package org.fujizuka.config.site;

import org.jspecify.annotations.NullMarked;
