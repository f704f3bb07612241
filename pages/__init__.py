"""The Streamlit pages, one a file, and the Python side of their components."""
