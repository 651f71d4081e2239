package eval

// Allow lowers the work that evaluations may take until the next Release. It follows a Release.
func (env *Env) Allow(steps int) { env.work, env.allowed = steps, steps }

// Spent returns the work taken since Release.
func (env *Env) Spent() int { return env.allowed - env.work }
