package eval

// Allow lowers the work that evaluations may take until the next Release.
func (env *Env) Allow(steps int) { env.work = min(env.work, steps) }
