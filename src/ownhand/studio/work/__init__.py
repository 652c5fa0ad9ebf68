"""What the routes do, apart from HTTP. The long parts run in the worker process."""
