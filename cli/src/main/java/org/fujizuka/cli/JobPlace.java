package org.fujizuka.cli;

import org.fujizuka.cli.shell.SitePaths;
import org.fujizuka.cli.shell.StandIns;
import org.fujizuka.jobs.Findings;
import org.fujizuka.jobs.JobFiles;
import org.fujizuka.runtime.job.JobRun;

/** All that the parts of one running script share. */
record JobPlace(
    JobRun run,
    JobFiles files,
    StandIns standIns,
    Standing standing,
    SitePaths paths,
    Findings findings) {}
