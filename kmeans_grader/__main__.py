from kmeans_grader.cli import main

main()
