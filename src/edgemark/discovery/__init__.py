"""What is the graph?"""
