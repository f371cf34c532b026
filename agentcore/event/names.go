package event

// Type implements Event.
func (Started) Type() string { return "started" }

// Type implements Event.
func (Probed) Type() string { return "probed" }

// Type implements Event.
func (Unsandboxed) Type() string { return "unsandboxed" }

// Type implements Event.
func (Turn) Type() string { return "turn" }

// Type implements Event.
func (Stage) Type() string { return "stage" }

// Type implements Event.
func (Waiting) Type() string { return "waiting" }

// Type implements Event.
func (Replied) Type() string { return "replied" }

// Type implements Event.
func (Notice) Type() string { return "notice" }

// Type implements Event.
func (Paused) Type() string { return "paused" }

// Type implements Event.
func (Resumed) Type() string { return "resumed" }

// Type implements Event.
func (Questions) Type() string { return "questions" }

// Type implements Event.
func (Clarified) Type() string { return "clarified" }

// Type implements Event.
func (Options) Type() string { return "options" }

// Type implements Event.
func (Pick) Type() string { return "picked" }

// Type implements Event.
func (Plan) Type() string { return "plan" }

// Type implements Event.
func (Acceptance) Type() string { return "plan_answered" }

// Type implements Event.
func (Intent) Type() string { return "step" }

// Type implements Event.
func (Approval) Type() string { return "approval" }

// Type implements Event.
func (Answered) Type() string { return "answered" }

// Type implements Event.
func (PasswordNeeded) Type() string { return "password_needed" }

// Type implements Event.
func (PasswordAccepted) Type() string { return "password_accepted" }

// Type implements Event.
func (Edited) Type() string { return "edited" }

// Type implements Event.
func (CommandSkipped) Type() string { return "command_skipped" }

// Type implements Event.
func (CommandStarted) Type() string { return "command_started" }

// Type implements Event.
func (Output) Type() string { return "output" }

// Type implements Event.
func (CommandEnded) Type() string { return "command_ended" }

// Type implements Event.
func (Ended) Type() string { return "ended" }

// Type implements Event.
func (PromptContext) Type() string { return "sent_along" }

// Type implements Event.
func (Evidence) Type() string { return "evidence" }

// Type implements Event.
func (Researched) Type() string { return "web" }

// Type implements Event.
func (ToolSkipped) Type() string { return "tool_skipped" }

// Type implements Event.
func (ToolStarted) Type() string { return "tool_started" }

// Type implements Event.
func (ToolEnded) Type() string { return "tool_ended" }

// Type implements Event.
func (JobStarted) Type() string { return "job_started" }

// Type implements Event.
func (JobEnded) Type() string { return "job_ended" }

// Type implements Event.
func (JobsLeft) Type() string { return "jobs_left" }

// Type implements Event.
func (UserSaid) Type() string { return "user_said" }

// Type implements Event.
func (Summarised) Type() string { return "summarised" }

// Type implements Event.
func (LimitReached) Type() string { return "limit_reached" }

// Type implements Event.
func (Extended) Type() string { return "extended" }

// Type implements Event.
func (CommandChanged) Type() string { return "command_changed" }
