package eval

// Allow lowers the work that evaluations may take until the next Release. It follows a Release.
func (env *Env) Allow(steps int) { env.work, env.allowed = steps, steps }

// Until has evaluations run out of work soon after a channel is closed, until the next Release. It follows a Release.
// The work is handed out in portions, so that no step pays for looking at the channel.
func (env *Env) Until(done <-chan struct{}) {
	env.done, env.reserve = done, env.work
	env.Allow(0)
}

// refill reports whether the reserve covered the work that is owed.
func (env *Env) refill() bool {
	const portion = 50_000
	select {
	case <-env.done:
		return false
	default:
	}
	more := min(env.reserve, portion-env.work)
	env.work, env.allowed, env.reserve = env.work+more, env.allowed+more, env.reserve-more
	return env.work >= 0
}

// Spent returns the work taken since Release.
func (env *Env) Spent() int { return env.allowed - env.work }
