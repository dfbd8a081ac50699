mod dataflow;
mod exercises;
mod lessons;
