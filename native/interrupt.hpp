#pragma once

namespace tokenloom {

/// From now on Ctrl-C, SIGTERM and SIGHUP only raise a flag, so that a run can remove its unfinished files.
/// The same signal a second time ends the process at once.
void catch_interrupts();
/// Throws a cancelled error once the flag is up.
void check_interrupt();
/// If a signal was caught, dies of it, as the shell that sent it expects.
void pass_on_interrupt();

}  // namespace tokenloom
