package diag

// Catch hands a panic on as an error, when deferred. A goroutine of an engine needs it because the
// workbench must outlive a fault, and nobody else can recover for that goroutine.
func Catch(report func(error)) {
	if cause := recover(); cause != nil {
		report(New(Pos{}, "internal", "modelsmith has a fault of its own, which is worth reporting: %v", cause))
	}
}
