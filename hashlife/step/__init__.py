"""Running cells forward in time, under any rule."""
