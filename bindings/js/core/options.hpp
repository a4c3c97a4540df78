#pragma once

namespace tokenloom::js {

/// Gives JavaScript `checkOptions` and, in the full module, `describeOptions`.
void bind_options();

}  // namespace tokenloom::js
