package org.fujizuka.runtime.script;

import org.fujizuka.jobs.files.JobFiles;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.runtime.job.JobRun;
import org.fujizuka.runtime.shell.SitePaths;
import org.fujizuka.runtime.shell.StandIns;
import org.fujizuka.runtime.submission.Substitutions;

/**
 * What the parts of one running script share.
 *
 * @param constants the job's constants for the processor model, or empty if that is not used
 */
record ScriptContext(
    JobRun run,
    JobFiles files,
    StandIns standIns,
    Substitutions substitutions,
    SitePaths paths,
    Findings findings,
    String constants) {}
